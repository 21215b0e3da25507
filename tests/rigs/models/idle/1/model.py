"""No test sends it a request, so all its statistics stay at zero."""


class TritonPythonModel:
    def execute(self, requests):
        return []
