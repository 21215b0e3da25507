"""Any runtime: checkpoints that are whole, and that these versions still cannot load."""

from inspectors.diagnosis.context.setup import Setup
from inspectors.facts.finding import Certainty
from inspectors.facts.keys import Key
from inspectors.facts.topics.model_files import FileSign
from inspectors.facts.topics.precision import PrecisionSign
from inspectors.runtimes.common.restrictions import Restriction, topic_of

Row = Restriction[Setup]

_SAVED = (
    Row(
        FileSign.SAVED_DIFFERENTLY,
        "The tokenizer was saved by Transformers 5, and Transformers 4 is loading it",
        "extra_special_tokens in tokenizer_config.json is a list from version 5 on, and version 4 expects a mapping.",
        "Remove extra_special_tokens from tokenizer_config.json, or copy the base model's tokenizer files over it. Or "
        "upgrade to a release of the runtime that takes transformers 5.",
        ("+ list(special_tokens.keys())", "self._set_model_specific_special_tokens(special_tokens=self.extra"),
        folds=("object has no attribute 'keys'",),
        certainty=Certainty.LIKELY,
    ),
    Row(
        FileSign.SAVED_DIFFERENTLY,
        "size in the model's preprocessor_config.json has keys that this Transformers does not take",
        "Qwen2-VL and its fine-tunes were saved with min_pixels and max_pixels there. From 4.50 those are refused.",
        "Inside size, rename min_pixels to shortest_edge and max_pixels to longest_edge, and keep no other key.",
        ("size must contain 'shortest_edge' and 'longest_edge'", "size must have one of the following set of keys"),
    ),
    Row(
        FileSign.SAVED_DIFFERENTLY,
        "The installed Transformers does not know the image processor in preprocessor_config.json",
        "The class is newer than this version, or was removed, as Qwen2_5_VLImageProcessor was.",
        "For Qwen2.5-VL, set image_processor_type to Qwen2VLImageProcessor. Otherwise upgrade transformers, or copy "
        "that file from the base model's latest revision.",
        "Unrecognized image processor in {:word}. Should have",
    ),
    Row(
        FileSign.SAVED_DIFFERENTLY,
        "Only the text part of a multimodal model was saved, and the runtime expects the whole model's config",
        "A fine-tuning or quantising tool that loads it as a causal language model writes only text_config.",
        "Upgrade the runtime. Or load the model with its multimodal class (AutoModelForImageTextToText) and save it "
        "again, so that config.json and the weights' names are as in the base model.",
        "Invalid type of HuggingFace config. Expected type: {:text}TextConfig'>",
        certainty=Certainty.LIKELY,
    ),
    Row(
        FileSign.SAVED_DIFFERENTLY,
        "The model's config loads as another class than the runtime's code for it expects",
        "The checkpoint's own code, or the installed Transformers, differs from what this release was written for.",
        "Install the transformers version that the runtime pins, or upgrade both. If config.json has an auto_map for "
        "a model that Transformers now includes, remove it or use the checkpoint in the newer format.",
        "TypeError: Invalid type of HuggingFace config",
        certainty=Certainty.LIKELY,
        last_resort=True,
    ),
    Row(
        FileSign.SAVED_DIFFERENTLY,
        "The multimodal model's processor did not load, and only its tokenizer came back",
        "preprocessor_config.json or processor_config.json is missing, or names a class that Transformers lacks.",
        "Copy those files from the base model. If they are there, upgrade transformers.",
        "Invalid type of HuggingFace processor",
        certainty=Certainty.LIKELY,
    ),
    Row(
        FileSign.OWN_CODE_OUTDATED,
        "The tokenizer code that came with the model is too old for the installed Transformers",
        "Transformers changed how it builds and calls tokenizers in 4.34 and in 4.45. Local copies and fine-tunes keep "
        "the old tokenization_*.py.",
        "Replace tokenization_*.py with the one from the base model's latest revision. Otherwise downgrade: to "
        "transformers 4.44.2 for padding_side, and to 4.33.3 for a missing attribute.",
        (
            "_pad() got an unexpected keyword argument 'padding_side'",
            "Tokenizer' object has no attribute 'sp_tokenizer'",
            "Tokenizer' object has no attribute 'sp_model'",
            "'ChatGLMTokenizer' object has no attribute 'tokenizer'",
        ),
        certainty=Certainty.LIKELY,
    ),
    Row(
        FileSign.OWN_CODE_OUTDATED,
        "Transformers finds no tokenizer for a model that brings its own config class",
        "tokenizer_config.json, with its auto_map, or the tokenizer's code is missing from the folder.",
        "Copy the tokenizer's files and tokenization_*.py from the base model, or name that model as the tokenizer.",
        "Unrecognized configuration class {:text} to build an AutoTokenizer",
        certainty=Certainty.LIKELY,
    ),
    Row(
        FileSign.LOAD_REFUSED,
        "The weights are a pickle (.bin or .pt), which this PyTorch or Transformers refuses to load",
        "A pickle can run code. Transformers wants PyTorch 2.6 or later for it, and that loads plain tensors only.",
        "Use the model's safetensors files, or convert it once with save_pretrained. If the quoted line asks for it, "
        "upgrade torch to 2.6.",
        ("we now require users to upgrade torch to at least v2.6", "UnpicklingError: Weights only load failed"),
        last_resort=True,
    ),
    Row(
        FileSign.LOAD_REFUSED,
        "The weights are on a file system that cannot map files into memory",
        "safetensors reads with mmap, which some FUSE, bucket and shared-folder mounts lack.",
        "Copy the model to a local disk.",
        "OSError: No such device (os error 19)",
        certainty=Certainty.LIKELY,
    ),
    Row(
        FileSign.LOAD_REFUSED,
        "A proxy variable has a scheme that the HTTP client does not take",
        "httpx reads ALL_PROXY and its kin when it starts, and knows socks5:// but not socks://.",
        'Unset all_proxy and ALL_PROXY, or write socks5:// and run pip install "httpx[socks]".',
        "Unknown scheme for proxy URL",
    ),
    Row(
        FileSign.LOAD_REFUSED,
        "The installed safetensors cannot load tensors for Paddle",
        "Releases up to 0.6.2 lack that framework.",
        'Run pip install "safetensors>=0.7.0".',
        "SafetensorError: framework paddle is invalid",
    ),
)

_QUANTISED = (
    Row(
        PrecisionSign.SCHEME_UNSUPPORTED,
        "Layers that the runtime fuses into one are not all quantised alike",
        "It joins q_proj, k_proj and v_proj, and gate_proj and up_proj. The checkpoint quantises only some of a "
        "group, or its list of skipped layers names only some.",
        "Name all of a group or none in the ignored layers of quantization_config, as the weights really are. If the "
        "weights differ, quantise again with one scheme for each group.",
        ("Detected some but not all shards of", "different quantization schemes for"),
    ),
    Row(
        PrecisionSign.SCHEME_UNSUPPORTED,
        "The checkpoint's quantization_config neither targets nor ignores {layer}",
        "The runtime's name for that layer differs from the quantising tool's, or the layer was left out of both "
        "lists.",
        'If its weights are not quantised, add it to "ignore" in config.json, with a re: pattern for all such layers. '
        "Otherwise upgrade the runtime.",
        "Unable to find matching target for {layer:word} in the compressed-tensors",
    ),
    Row(
        PrecisionSign.SCHEME_UNSUPPORTED,
        "This release has no kernel for the checkpoint's quantisation scheme",
        "It knows the method, and not this combination of bits, symmetry, groups and activations.",
        "Upgrade the runtime, or use a checkpoint in a common scheme: FP8, W8A8, or 4-bit AWQ or GPTQ in groups of "
        "128 (symmetric for GPTQ).",
        (
            "No compressed-tensors compatible scheme was found",
            "No quark compatible scheme was found",
            "Unsupported quantization config: bits=",
            "-bit weight quantization is supported for",
            "Unsupported FusedMoe scheme",
        ),
        shows=lambda s: s.facts.stated(Key.QUANTIZATION),
    ),
    Row(
        PrecisionSign.SCHEME_UNSUPPORTED,
        "This release cannot run a mixture-of-experts model in this quantisation",
        "The method has kernels for linear layers, and none for the fused experts. That was so for bitsandbytes, and "
        "for plain AWQ and GPTQ where Marlin does not run.",
        "Remove any --quantization flag, or try --quantization moe_wna16 for AWQ and GPTQ. Otherwise upgrade the "
        "runtime, or use an FP8 or compressed-tensors checkpoint.",
        "assert self.quant_method is not None",
        shows=lambda s: s.facts.stated(Key.QUANTIZATION),
        certainty=Certainty.LIKELY,
    ),
    Row(
        PrecisionSign.SCHEME_UNSUPPORTED,
        "This release cannot load {model} with bitsandbytes",
        "Each architecture needs code of its own for that quantisation.",
        "Upgrade the runtime, or use an AWQ, GPTQ or FP8 checkpoint of the model.",
        "Model {model:word} does not support BitsAndBytes quantization yet",
    ),
    Row(
        PrecisionSign.KERNEL_LACKS_FEATURE,
        "The attention kernel takes float16 and bfloat16 only, and the model runs in another type",
        "FlashAttention has no float32 variant.",
        "Set --dtype to bfloat16 or float16, or choose another attention backend.",
        "FlashAttention only support{:text} fp16",
        shows=lambda s: s.facts.stated(Key.DTYPE),
    ),
    Row(
        PrecisionSign.KERNEL_LACKS_FEATURE,
        "The model caps its attention logits, as Gemma 2 does, and the attention backend in use cannot",
        "Soft-capping needs FlashInfer, Triton, or a FlashAttention build that includes it.",
        "Choose the FlashInfer backend, or upgrade the runtime. In vLLM on Hopper, VLLM_FLASH_ATTN_VERSION=2 also "
        "works.",
        (
            "does not support tanh softcapping",
            "does not support attention logits soft capping",
            "does not support logits soft cap",
            "Please use Flashinfer backend for models with logits_soft_cap",
        ),
    ),
    Row(
        PrecisionSign.KERNEL_LACKS_FEATURE,
        "FlashInfer has no decode kernel for {size} query heads to each KV head",
        "Its kernels are built for a few ratios only.",
        "Choose another attention backend, such as triton, or upgrade the runtime together with FlashInfer.",
        "Unsupported group_size: {size}",
    ),
)

TOPIC = topic_of(
    (
        *_SAVED,
        *_QUANTISED,
    ),
    Setup,
)
