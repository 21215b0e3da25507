"""Publishes invented gauges under TensorRT-LLM's names. Like the real ones, they read 0 until the first request."""

import triton_python_backend_utils as pb

BLOCKS = 1000
FAMILIES = {
    "nv_trt_llm_kv_cache_block_metrics": ("kv_cache_block_type", ("max", "free", "used", "tokens_per")),
    "nv_trt_llm_request_metrics": ("request_type", ("active", "waiting")),
}


class TritonPythonModel:
    def initialize(self, args):
        self.families, self.gauges, self.used = [], {}, 0
        model = {"model": args["model_name"], "version": args["model_version"]}
        for name, (label, kinds) in FAMILIES.items():
            self.families.append(pb.MetricFamily(name=name, description=name, kind=pb.MetricFamily.GAUGE))
            self.gauges |= {kind: self.families[-1].Metric(labels={**model, label: kind}) for kind in kinds}

    def execute(self, requests):
        self.used = (self.used + len(requests)) % BLOCKS  # one block for each request so far
        values = {
            "max": BLOCKS,
            "used": self.used,
            "free": BLOCKS - self.used,
            "tokens_per": 64,
            "active": len(requests),
        }
        for kind, value in values.items():
            self.gauges[kind].set(value)
        texts = (pb.get_input_tensor_by_name(request, "text_input").as_numpy() for request in requests)
        return [pb.InferenceResponse([pb.Tensor("text_output", text)]) for text in texts]
