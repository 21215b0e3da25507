"""Echoes its input. "raise" fails the batch: an error response alone would count as a success."""

import time

import triton_python_backend_utils as pb


class TritonPythonModel:
    def execute(self, requests):
        texts = [pb.get_input_tensor_by_name(request, "text_input").as_numpy() for request in requests]
        if any(text.flat[0] == b"raise" for text in texts):
            raise RuntimeError("asked to raise")
        time.sleep(0.005)
        return [pb.InferenceResponse([pb.Tensor("text_output", text)]) for text in texts]
