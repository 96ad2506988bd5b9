"""The daemon's own costs, on Linux: `python -m tests.benchmarks.daemon rest|memory|backlog|latency`."""

import argparse
import io
import os
import statistics
import tempfile
import time
from pathlib import Path

from PIL import Image
from platformdirs import user_cache_path

from arrowoutd import sidecars
from arrowoutd.result import Input, Outcome, Result
from tests.daemon.harness import Daemon, drop, sample, until

LONG_S = 900


def pss_mib(daemon):
    total = 0
    for pid in (daemon.pid, *daemon.workers()):
        total += int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0])
    return total / 1024


def cpu_s(*pids):
    """Of every thread, ended ones too."""
    rows = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids)
    return sum(int(row[11]) + int(row[12]) for row in rows) / os.sysconf("SC_CLK_TCK")


def started(folder, **options):
    folder.mkdir(exist_ok=True)
    daemon = Daemon([folder], folder.with_suffix(".log"), **options)
    until(lambda: "Ready" in daemon.log, LONG_S, step_s=0.1)
    return daemon


def await_outcomes(daemon, count):
    until(lambda: daemon.log.count(" ms)\n") >= count, LONG_S, step_s=0.1)


def await_rest(daemon):
    time.sleep(1.5)
    until(lambda: not daemon.state.queued and len(daemon.workers()) == 1, LONG_S, step_s=0.5)
    time.sleep(2)  # a worker gives memory back after three idle seconds


def not_a_puzzle():
    png = io.BytesIO()
    Image.linear_gradient("L").resize((1170, 2532)).convert("RGB").save(png, "PNG")
    return png.getvalue()


def rest(folder, count=10_000, seconds=35):
    """CPU and memory at rest, when every input has three files beside it."""
    folder.mkdir()
    for number in range(count):
        path = folder / f"IMG_{number}.PNG"
        path.write_bytes(b"old")
        result = Result(input=Input.of(path.name, b"old"), status="solved")
        sidecars.write(path, Outcome(result, answer=lambda: b"a", debug=lambda: b"d"))
    with started(folder) as daemon:
        drop(folder / "new.png", sample())
        await_outcomes(daemon, 1)
        await_rest(daemon)
        time.sleep(5)  # the scan that follows a change
        pids = daemon.pid, *daemon.workers()
        before = cpu_s(*pids)
        time.sleep(seconds)
        share = (cpu_s(*pids) - before) / seconds
        print(
            f"{count:,} inputs, {seconds} s at rest: CPU {share:.2%} of a core, PSS {pss_mib(daemon):.0f} MiB"
        )


def memory(folder, count=2000):
    """Memory after each fifth of the inputs. One in four is a puzzle. One worker does them all."""
    settings = folder.with_suffix(".yaml")
    settings.write_text("watch: {workers: 1}")
    pictures = [sample(), *[not_a_puzzle()] * 3]
    with started(folder, env={"ARROWOUTD_CONFIG": str(settings)}) as daemon:
        for number in range(1, count + 1):
            drop(folder / f"{number}.png", pictures[number % 4])
            if number % 10 == 0:
                await_outcomes(daemon, number)
            if number % (count // 5) == 0:
                await_rest(daemon)
                print(f"after {number:,} inputs: PSS {pss_mib(daemon):.0f} MiB", flush=True)


def backlog(folder, count=240):
    """Wall time for a backlog on one core and on two: in all, and for its last three quarters."""
    cores = sorted(os.sched_getaffinity(0))
    with started(folder):  # so that neither run compiles
        pass
    times = []
    for used in (cores[:1], cores[:2]):
        place = folder / f"cores{len(used)}"
        place.mkdir()
        for number in range(count):
            (place / f"{number}.png").write_bytes(sample())
        began = time.perf_counter()
        with Daemon(
            [place], place.with_suffix(".log"), prefix=["taskset", "-c", ",".join(map(str, used))]
        ) as daemon:
            await_outcomes(daemon, count // 4)
            under_way = time.perf_counter()
            await_outcomes(daemon, count)
            times.append((time.perf_counter() - began, time.perf_counter() - under_way))
            share = cpu_s(daemon.pid) / cpu_s(daemon.pid, *daemon.workers())
        print(
            f"{count} pictures, {len(used)} cores: {times[-1][0]:.1f} s wall, supervisor {share:.0%} of CPU"
        )
    (all_one, late_one), (all_two, late_two) = times
    print(f"speed-up: {all_one / all_two:.2f} with the start, {late_one / late_two:.2f} once under way")


def latency(folder, count=40):
    """Wall time from the drop to the answer picture, beside the same work in this process."""
    from arrowoutd import pipeline
    from arrowoutd.settings import Settings

    data, settings = sample(), Settings()
    pipeline.warm_up(settings)
    direct, watched = [], []
    with started(folder) as daemon:
        for number in range(count):
            began = time.perf_counter()
            pipeline.process("a.png", data, settings).answer()
            direct.append(time.perf_counter() - began)
            answer = sidecars.path_of(drop(folder / f"{number}.png", data), sidecars.ANSWER)
            began = time.perf_counter()
            until(answer.exists, step_s=0.001)
            watched.append(time.perf_counter() - began)
            await_outcomes(daemon, number + 1)
    for name, times in (("pipeline alone", direct), ("drop to answer", watched)):
        median, p95 = 1000 * statistics.median(times), 1000 * sorted(times)[count * 95 // 100]
        print(f"{name}: median {median:.1f} ms, p95 {p95:.1f} ms, first {1000 * times[0]:.0f} ms (wall)")


def main():
    benchmarks = {"rest": rest, "memory": memory, "backlog": backlog, "latency": latency}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--count", type=int, default=argparse.SUPPRESS, help="how many inputs")
    parser.add_argument("--seconds", type=int, default=argparse.SUPPRESS, help="how long `rest` measures")
    options = vars(parser.parse_args())
    os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("arrowoutd") / "numba"))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"] = os.environ["XDG_CONFIG_HOME"] = scratch
        benchmarks[options.pop("benchmark")](Path(scratch) / "shots", **options)


if __name__ == "__main__":
    main()
