"""From labelled applications to a calibrated, checked ONNX model."""
