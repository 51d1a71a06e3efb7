"""Two RayJobs on a real API server: one that the operator submits, and one that has a submitter."""

from collections import Counter

from tests.support.live_job import LiveJob


class JobPair:
    def __init__(self, api, namespace, dashboards, writes):
        self.direct = LiveJob(api, namespace, dashboards, "direct", patience=120)
        self.submitted = LiveJob(api, namespace, dashboards, "submitted", patience=120)
        self._heads, self._writes = lambda: dashboards.heads(namespace), writes

    def create(self):
        """They may be retried, so that a wrongly failed attempt would show as a second submission."""
        fields = {"jobId": None, "backoffLimit": 2, "shutdownAfterJobFinishes": False}
        self.direct.create(submissionMode="HTTPMode", **fields)
        self.submitted.create(submissionMode="K8sJobMode", **fields)

    def finish_once(self):
        """Lets both succeed. Each must have had one cluster, its pods, and one submission or submitter."""
        for job in (self.direct, self.submitted):
            job.run().finish(job.status()["jobId"])
            job.expect("Complete" if job is self.direct else "Running", jobStatus="SUCCEEDED", failed=0)
        sent = [body["submission_id"] for head in self._heads() for body in head.submissions]
        assert sent == [self.direct.status()["jobId"]]
        made = Counter(
            each.resource
            for each in self._writes()
            if each.verb == "create" and each.code < 300 and each.name.startswith(("direct", "submitted"))
        )
        assert (made["rayclusters"], made["pods"], made["jobs"]) == (2, 6, 1)
