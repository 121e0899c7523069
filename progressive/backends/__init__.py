"""Language models: OpenAI-compatible servers and local ones."""
