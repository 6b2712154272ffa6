"""Running ONNX text models, and getting them onto this machine."""
