"""Keeping libraries from reporting their use to their makers."""

import os


def silence_onnx_runtime() -> None:
    """Call it before anything imports that library. A user's own setting stays."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
