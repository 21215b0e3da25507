"""Builds the `nvidia-smi` output of the rules' examples."""


def smi(*names: str, driver: str = "550.90.07", mode: str = "Default", ecc: int = 0, mig: str = "N/A") -> str:
    """An `nvidia-smi` table with one row for each GPU name."""
    return f"| NVIDIA-SMI {driver}   Driver Version: {driver} |\n" + "".join(
        f"| {index} {name}  On | 00000000:{index}7:00.0 Off | {ecc} |\n"
        f"| N/A 33C P0 58W / 300W | 1MiB / 23028MiB | 0% {mode} |\n| | | {mig} |\n"
        for index, name in enumerate(names)
    )
