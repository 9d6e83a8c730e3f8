"""The models against the stored counts of outside simulators."""

from reproduce import report


def test_the_alpha_is_within_two_percent_of_sim_outorder_and_the_blackfin_exact():
    table = report.study("validation")["validation"]
    deviations = table.set_index("machine")["deviation_percent"].abs()
    assert (len(deviations["4w-base"]), len(deviations["blackfin"])) == (18, 12)
    assert (deviations["4w-base"] < 2).all()
    assert (deviations["blackfin"] == 0).all()
