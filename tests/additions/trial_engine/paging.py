from inspectors.calculators.job import Job, Paging, Rounded


def paging(job: Job, token: Rounded) -> Paging:
    """`token` is what a token takes on the fullest stage."""
    return Paging(job, [token.value] * job.layout.pp)
