"""The ONNX graphs, written operator by operator rather than traced from PyTorch.

That gives ONNX Runtime its fused attention and lets one description yield float32, float16 and
int8. `release.parity` holds each against the PyTorch original.
"""
