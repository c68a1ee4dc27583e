"""Starts the farfell command. It lies outside the package so that it need not wait for NumPy to load."""
import os
import signal
import sys


def main() -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "farfell", "native", "bin", "farfell")
    os.execv(program, ["farfell", *sys.argv[1:]])
