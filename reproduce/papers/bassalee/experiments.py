"""One change each: to the workload, which the paper does not state, or to the code or the machine."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from .rows import TEXTBOOK, gain, multiply_share, table_rows
from .runs import ALGORITHMS, CIPHERS, LEVELS, Job, cost

SYMMETRIC = *CIPHERS, "sha1"
READINGS = "no key set-up", "a 64-byte message", "both directions", "verifying", "a 256-bit AES key"


def _changed(algorithms: Iterable[str], levels: Iterable[str], **change: Any) -> dict[str, float]:
    jobs = {
        (algorithm, level): Job(algorithm, level, **change) for algorithm in algorithms for level in levels
    }
    values = table_rows({cell: cost(job) for cell, job in jobs.items()})
    if ("ecdsa", "optim") in jobs:
        values["bassalee.ecdsa.multiply-share"] = multiply_share(jobs["ecdsa", "optim"])
    return values


def _both_directions() -> dict[str, float]:
    """Encrypting and decrypting, each with its key set-up; signing and verifying."""
    back = {"aes": "decrypt", "3des": "decrypt", "ecdsa": "verify"}
    jobs = [Job(algorithm, level) for algorithm in back for level in LEVELS]
    return table_rows(
        {
            (job.algorithm, job.level): cost(job, replace(job, tracing=((back[job.algorithm], True),)))
            for job in jobs
        }
    )


def _aes_gain(table_form: Job) -> dict[str, float]:
    return {"bassalee.algorithm-level.aes": gain(replace(table_form, variant=TEXTBOOK["aes"]), table_form)[0]}


def experiments() -> dict[str, dict[str, float]]:
    """The rows that each change reaches."""
    bare = (("setup", False),)
    return {
        "no key set-up": _changed(CIPHERS, LEVELS, tracing=bare)
        | _aes_gain(Job("aes", "optim", tracing=bare)),
        "a 64-byte message": _changed(SYMMETRIC, LEVELS, data_bytes=64),
        "both directions": _both_directions(),
        "verifying": _changed(["ecdsa"], LEVELS, tracing=(("verify", True),)),
        "a 256-bit AES key": _changed(["aes"], LEVELS, tracing=(("key_bits", 256),)),
        "Optim. AES on words": _changed(["aes"], ["optim"], variant="one-table")
        | _aes_gain(Job("aes", "optim", "one-table")),
        "Optim. with variables in memory": _changed(
            ALGORITHMS, ["optim"], compiling=(("state_in_memory", True),)
        ),
        "Optim. without hardware loops": _changed(ALGORITHMS, ["optim"], machine=(("hardware_loops", 0),)),
        "Exten. with sequence 5": _changed(CIPHERS, ["exten"], coding=(("look_up", 5),)),
        "Exten. unrolled by 5": _changed(["sha1"], ["exten"], compiling=(("unroll", 5),)),
        "no bank conflicts": _changed(ALGORITHMS, ["exten"], timing=(("bank_conflicts", False),)),
        "GCC's pointer latency": _changed(SYMMETRIC, LEVELS, timing=(("pointer_latency", 5),)),
    }
