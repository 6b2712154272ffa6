"""Screen unfiled ideas for obviousness risk, and benchmark language models on the EQE."""

import os

__version__ = "0.1.0"

# Both libraries report to their makers by default, and read these switches once, on import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
