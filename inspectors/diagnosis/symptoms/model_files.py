"""Messages that several rules read: model files."""

from inspectors.diagnosis.messages import Message, Wording

WEIGHTS_READ = Message("checkpoint shards: 100%", fails=False)
GATED = Message(
    Wording(
        "Cannot access gated repo for url",
        then=r"(?:.{0,40}?https?://[^/\s]+/(?:api/models/)?(?P<repo>[\w.-]+(?:/[\w.-]*\w)?))?",
        generic=True,
    ),
    Wording("You are trying to access a gated repo", generic=True),
    Wording("GatedRepoError: ", generic=True),
    Wording(
        " is restricted",
        pattern=r"model (?P<repo>\S{1,200}) is restricted(?P<denied> and you are not in the auth)?",
        generic=True,
    ),
    Wording(
        " is awaiting a review from the repo",
        pattern=r"(?P<denied>)model (?P<repo>\S{1,200}) is awaiting a review from the repo",
        generic=True,
    ),
    Wording("enable access to public gated repositories", then="(?P<narrow>)", generic=True),
    Wording("Invalid credentials in Authorization header", then="(?P<invalid>)", generic=True),
    Wording("User Access Token ", then="(?P<invalid>).{0,80} is expired", generic=True),
    Wording("Illegal header value b'Bearer ", then="(?P<invalid>)", generic=True),
)
NO_SUCH_REPO = Message(
    Wording(
        " is not exist. Please check the model name or revision",
        pattern=r"The [\w.-]+ of (?P<repo>[^\s{]+) is not exist",
        runtime="fastdeploy",
    ),
    Wording(
        "Repository Not Found for url",
        then=r"(?:.{0,40}?https?://[^/\s]+/(?:api/models/)?(?P<repo>[\w.-]+(?:/[\w.-]*\w)?))?",
        generic=True,
    ),
    Wording("RepositoryNotFoundError: ", generic=True),
    Wording(
        " is not a local folder and is not a valid model id",
        pattern=r"""[:,] (?P<repo>[^\s'"`]{1,300}) is not a local folder and is not a valid model id""",
        generic=True,
    ),
    Wording(
        " is not a valid git identifier",
        pattern=r"""[:,] (?P<revision>[^\s'"`]{1,300}) is not a valid git identifier""",
        generic=True,
    ),
)
NO_SUCH_PATH = Message(
    Wording(
        "Repo id must be in the form ",
        then=r""".{0,50}repo_name\\?': \\?['"`](?P<path>[^'"`\\]{0,300})""",
        generic=True,
    ),
    Wording(
        "Repo id must use alphanumeric chars",
        then=r""".{0,200} is 96: \\?['"`](?P<path>[^'"`\\]{0,300})""",
        generic=True,
    ),
    Wording("Incorrect path_or_model_id: ", then=r"""\\?['"`](?P<path>[^'"`\\]{0,300})""", generic=True),
)
HUB_OFFLINE = Message(
    Wording("offline mode is enabled", pattern=r"Cannot reach [^{\s]{1,400} offline mode is enabled", generic=True),
    Wording("outgoing traffic has been disabled", generic=True),
)
HUB_CERTIFICATE = Message(
    Wording(
        "[SSL: CERTIFICATE_VERIFY_FAILED]",
        pattern=r"(?:huggingface\.co|hf\.co|hf-mirror\.com|modelscope\.cn).{0,400}\[SSL: CERTIFICATE_VERIFY_FAILED\]",
        generic=True,
    )
)
HUB_RATE_LIMIT = Message(
    Wording(
        "Too Many Requests",
        then=r"\W* for url\W+https://[\w.-]{0,40}(?:huggingface\.co|hf\.co|hf-mirror\.com|modelscope\.cn)",
        generic=True,
    )
)
HUB_UNREACHABLE = Message(
    Wording(
        "ConnectionPool(host=",
        then=r"\\?'[\w.-]{0,40}(?:huggingface\.co|hf\.co|hf-mirror\.com|modelscope\.cn)",
        generic=True,
    ),
    Wording("We couldn't connect to ", then="'https?:", generic=True),
    Wording("cannot find the requested files in the local cache", generic=True),
    Wording("trying to locate the files on the Hub", generic=True),
    Wording(
        "Failed to resolve ",
        then=r"\\?'[\w.-]{0,40}(?:huggingface\.co|hf\.co|hf-mirror\.com|modelscope\.cn)",
        generic=True,
    ),
    Wording(
        " thrown while requesting ",
        then=r"(?:HEAD|GET) https://[\w.-]{0,40}(?:huggingface\.co|hf\.co|hf-mirror\.com|modelscope\.cn)",
        generic=True,
    ),
    Wording("CAS service error", then="(?P<xet>)", generic=True),
    Wording("An error occurred while downloading using `hf_transfer`", then="(?P<xet>)", generic=True),
)
# file
FILE_MISSING = Message(
    Wording(
        " does not appear to have a file named ",
        pattern=r"""[Ee]rror[:,] (?P<path>[^\s'"`]{1,300}) does not appear to have a file named (?P<file>[\w.-]*\w)""",
        generic=True,
    ),
    Wording("No supported config format found in ", then=r"(?P<path>[^\s{]{1,300})", generic=True),
    Wording("Could not detect config format for no config file found", generic=True),
    Wording(
        "Can't load image processor for ",
        then=r"""\\?['"`](?P<path>[^'"`\\]{0,300}).*(?P<file>preprocessor_config.json)""",
        generic=True,
    ),
    Wording(
        "No such file or directory: ",
        then=r"""\\?['"]?(?P<path>[^\s'"]{1,300})/(?P<file>(?:model|consolidated)[\w.-]*\.safetensors|pytorch_model[\w-]*\.bin)""",
        generic=True,
    ),
)
WEIGHTS_MISSING = Message(
    Wording("No weight files found in ", then=r"(?P<path>[^\s{]*\w)", runtime="tensorrt-llm"),
    Wording("Cannot find any model weights with ", then="`(?P<path>[^`{]{1,300})", generic=True),
    Wording("Cannot find any safetensors model weights with ", then="`(?P<path>[^`{]{1,300})", generic=True),
    Wording("Error no file named ", then=r".{0,200} found in directory (?P<path>[^\s{]*\w)", generic=True),
)
# a summary, which does not say why
MODEL_NOT_FOUND = Message(
    Wording("Invalid repository ID or local directory specified: ", then="'(?P<path>[^'{]{0,300})'", generic=True),
    Wording("Can't load the configuration of ", then=r"""\\?['"`](?P<path>[^'"`\\]{0,300})""", generic=True),
)
TEXT_FILE_DAMAGED = Message(
    Wording("It looks like the config file at ", then="'(?P<path>[^'{]{1,300})' is not a valid", generic=True),
    Wording("Exception: expected value at line 1 column 1", generic=True),
    Wording("Exception: EOF while parsing a", then=r"n? \w+ at line", generic=True),
    Wording("model_proto->ParseFromArray(", generic=True),
    Wording("Internal: could not parse ModelProto from ", then=r"""(?P<path>[^\s'"`]{1,300})""", generic=True),
)
# kind
MODEL_TYPE_UNKNOWN = Message(
    Wording("you are trying to load has model type ", then=r"`(?P<kind>[\w.-]{1,80})`", generic=True)
)
MODEL_TYPE_MISSING = Message(
    Wording("No model architectures are specified", pattern=r"[Ee]rror\W+No model arch", runtime="vllm"),
    Wording("Unrecognized model in ", then=r"(?P<path>[^\s{]{1,300}?)\. Should have a", generic=True),
)
# name
ARCHITECTURE_UNKNOWN = Message(
    Wording("' is not registered!", pattern=r"Model '(?P<name>\w+)' is not registered!", runtime="fastdeploy"),
    Wording(
        " implementation and the Transformers implementation is not compatible with SGLang",
        pattern=r"(?P<name>\w+) has no SG[Ll]ang implementation and",
        runtime="sglang",
    ),
    Wording("Unsupported architectures: ", then=r"\[?'?(?P<name>\w+)'?\]?\. Supported list", runtime="sglang"),
    Wording("Unknown architecture for AutoModelForCausalLM: ", then=r"(?P<name>\w+)", runtime="tensorrt-llm"),
    Wording("The given huggingface model architecture ", then=r"(?P<name>\w+) is not", runtime="tensorrt-llm"),
    Wording(
        " was supported in vLLM until v",
        pattern=r"(?P<name>\w+) was supported in vLLM until v(?P<last>[\d.]*\d)",
        runtime="vllm",
    ),
    Wording(
        " is not supported in-tree",
        pattern=r"(?P<name>\w+) is not .{0,60} plugin at (?P<plugin>[^\s{]+)",
        runtime="vllm",
    ),
    Wording(" has no vLLM implementation and", pattern=r"(?P<name>\w+) has no vLLM implementation and", runtime="vllm"),
    Wording(
        "is not compatible with vLLM",
        pattern=r"implementation of '?(?P<name>\w+)'? is not compatible with",
        runtime="vllm",
    ),
    Wording("Cannot find model module. ", then=r"'?(?P<name>\w+)'? is not a registered", runtime="vllm"),
    Wording(
        " are not supported for now",
        pattern=r"architectures \[\\?'(?P<name>\w+).{0,200} are not supported for now",
        generic=True,
    ),
)
# name
TOKENIZER_CLASS_UNKNOWN = Message(Wording("Tokenizer class ", then=r"(?P<name>\w+) does not exist", generic=True))
TOKENIZER_MISSING = Message(
    Wording("Can't load tokenizer for ", then=r"""\\?['"`](?P<path>[^'"`\\]{0,300})""", generic=True),
    Wording("Couldn't instantiate the backend tokenizer", generic=True),
    Wording("SentencePieceProcessor_LoadFromFile(self, arg)", generic=True),
    Wording(
        "tokenizer files matching the pattern",
        pattern="Found 0 .{0,20}tokenizer files matching the pattern",
        generic=True,
    ),
)
# weight
WEIGHT_NAME_UNKNOWN = Message(
    Wording(
        "KeyError: ",
        then=r"""\\?['"](?P<weight>[\w.]{0,200}\.(?:weight|bias|qweight|qzeros|scales|g_idx|SCB|w13_\w+|w2_\w+|\w*_scale\w*|weight_\w+)[\w.]*)\\?['"]""",
        generic=True,
    ),
    Wording("There is no module or parameter named ", then=r"'(?P<weight>[\w.]{1,200})'", generic=True),
)
WEIGHT_SHAPE_DIFFERS = Message(
    Wording(
        "Variable Shape not match",
        pattern=r"\[ (?P<weight>\S{1,200}) \] need tensor with shape (?P<needed>(?:paddle\.Size\()?\[[\d, "
        r"]{1,60}\]\)?) but load set tensor with shape (?P<loaded>(?:paddle\.Size\()?\[[\d, ]{1,60}\]\)?)",
    ),
    Wording(
        "Attempted to load weight (",
        pattern=r"load weight \((?P<loaded>(?:paddle\.Size\()?\[[\d, ]{1,60}\]\)?)\) into parameter "
        r"\((?P<needed>(?:paddle\.Size\()?\[[\d, ]{1,60}\]\)?)\)",
    ),
    Wording(
        "Shape mismatch: param ",
        pattern=r"param (?P<needed>(?:paddle\.Size\()?\[[\d, ]{1,60}\]\)?) vs loaded_weight "
        r"(?P<loaded>(?:paddle\.Size\()?\[[\d, ]{1,60}\]\)?)",
    ),
    Wording("Attempted to load weight (torch.Size", generic=True),
    Wording(
        ") exceeds dimension size (", pattern=r"start \(\d+\) \+ length \(\d+\) exceeds dimension size \(", generic=True
    ),
    Wording("expert_data.copy_(loaded_weight)", generic=True),
    Wording("size mismatch for ", then=r"(?P<weight>[\w.]{1,200}): copying a param", generic=True),
    Wording("shape == loaded_weight.shape", pattern=r"assert [\w.]{1,40}shape == loaded_weight\.shape", generic=True),
    Wording("assert loaded_weight.shape[", then=r"\w+\] == \(?self\.(?P<weight>org_vocab_size)", generic=True),
)
