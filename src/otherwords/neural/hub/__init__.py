"""Hugging Face models: Marian (OPUS-MT), M2M-100, NLLB and T5."""
