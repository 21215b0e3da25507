from inspectors.runtimes.process_names import Listener, Processes

PROCESSES = Processes({"trial-serve": None}, (Listener("port", 7000),), model_flags="weights")
