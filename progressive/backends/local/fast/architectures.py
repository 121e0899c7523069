"""Mends onnxruntime-genai's builder where it cannot lay out an architecture that it lists."""

from typing import Any


def mend(builder: Any) -> None:
    class SmolLM3(builder.SmolLM3Model):  # type: ignore[misc]
        def make_attention(self, layer: int, *arguments: Any, **options: Any) -> None:
            """The builder would give a layer with no rotary embedding one of its own, outside attention."""
            self.attention_attrs["rope"] = bool(self.no_rope_layers[layer])
            super().make_attention(layer, *arguments, **options)

    class Gemma3(builder.Gemma3Model):  # type: ignore[misc]
        def make_config_init(self, config: Any) -> None:
            """transformers gives rotary settings for each kind of layer, and the builder expects one set."""
            kinds = config.get_text_config().rope_parameters
            config.rope_parameters = dict(kinds["full_attention"])
            config.rope_local_base_freq = kinds["sliding_attention"]["rope_theta"]
            super().make_config_init(config)

        def make_rotary_embedding_caches_from_scratch(self) -> Any:
            """Only the layers that see the whole text have their angles stretched."""
            if self.rope_attrs["theta"] == self.rope_local_theta:
                self.rope_attrs["rescale_factors"] = 1
            return super().make_rotary_embedding_caches_from_scratch()

    builder.SmolLM3Model, builder.Gemma3Model = SmolLM3, Gemma3
