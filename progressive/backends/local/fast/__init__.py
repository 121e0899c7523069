"""The engine for a CPU: 4-bit weights on ONNX Runtime."""
