"""Stages, inside a real daemon, the faults that no file can cause. Python loads it from PYTHONPATH."""

import os
import signal
import sys
import time
from pathlib import Path

STAGED = os.environ.get("STAGED", "").split()

if "arrowoutd.daemon.worker" in sys.orig_argv:
    from arrowoutd import pipeline

    process = pipeline.process

    def faulty_process(name, data, *arguments):
        if b"# crash" in data:
            os.kill(os.getpid(), signal.SIGKILL)
        if b"# hang" in data:
            print("hanging", flush=True)
            time.sleep(3600)
        if b"# raise" in data:
            raise ZeroDivisionError("staged")
        if b"# slow" in data:
            time.sleep(1.5)
        while b"# gate" in data and not Path(os.environ["GATE"]).exists():
            print("at the gate", flush=True)
            time.sleep(0.05)
        return process(name, data, *arguments)

    pipeline.process = faulty_process
    if "endless-warm-up" in STAGED:
        pipeline.warm_up = lambda settings: time.sleep(3600)
    if "broken-worker" in STAGED:
        os._exit(3)

if "arrowoutd.compiler" in sys.orig_argv and "gated-compiler" in STAGED:
    from arrowoutd import games

    load = games.load

    def load_after_gate(name):
        while not Path(os.environ["GATE"]).exists():
            time.sleep(0.05)
        return load(name)

    games.load = load_after_gate

if "no-heic" in STAGED:
    sys.modules["pillow_heif"] = None

if "no-events" in STAGED:
    from watchdog.observers.api import EventEmitter

    EventEmitter.queue_event = lambda self, event: None
