"""What the runtimes say about splitting a model, where several rules read it."""

from inspectors.diagnosis.messages import Message, Wording

SIZE_DOES_NOT_DIVIDE = Message(
    Wording(
        " is not divisible by ",
        pattern=r"(?:Error:|Assertion failed,) (?P<number>\d{1,9}) is not divisible by (?P<divisor>\d{1,5})\b",
    )
)
NO_PIPELINE_STAGES = Message(
    Wording("Error: Pipeline Parallel is not compatible with this model", runtime="sglang"),
    Wording("Pipeline parallelism is not supported for this model", runtime="vllm"),
    Wording("Pipeline parallelism is only supported ", runtime="vllm"),
)
