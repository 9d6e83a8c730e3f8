"""No circle of imports among the package's files. `lint-imports` checks the order of its folders."""

import grimp
import networkx as nx


def test_no_file_imports_itself_through_others():
    imports = grimp.build_graph("reproduce", exclude_type_checking_imports=True, cache_dir=None)
    graph = nx.DiGraph({name: imports.find_modules_directly_imported_by(name) for name in imports.modules})
    assert graph.has_edge("reproduce.compiler.machine", "reproduce.compiler.program")
    assert [sorted(part) for part in nx.strongly_connected_components(graph) if len(part) > 1] == []
