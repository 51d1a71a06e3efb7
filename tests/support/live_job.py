"""The RayJob `tally` on a real API server."""

from rayreconcile.testing.waiting import eventually
from tests.support.jobs import tally_manifest


class LiveJob:
    def __init__(self, api, namespace, dashboards=None, name="tally", *, patience=60):
        self.api, self.namespace, self.dashboards, self.name = api, namespace, dashboards, name
        self.patience = patience

    def create(self, *, metadata=None, **spec):
        manifest = tally_manifest(metadata={"name": self.name} | (metadata or {}), **spec)
        self.api.create(manifest, self.namespace)
        return self

    def start(self, **spec):
        """Creates it, and waits until Ray is seen to run it."""
        self.create(**spec)
        return self.run()

    def run(self):
        """Does a submitter's work, if the mode has one. Returns the head."""
        job_id = self.expect("Running")["jobId"]
        head = self.head()
        if self.get()["spec"]["submissionMode"] != "HTTPMode":
            head.start(job_id)
        self.expect("Running", jobStatus="RUNNING")
        return head

    def get(self):
        return self.api.get("RayJob", self.name, self.namespace)

    def status(self):
        return (self.get() or {}).get("status", {})

    def patch(self, **spec):
        return self.api.patch("RayJob", self.name, self.namespace, {"spec": spec})

    def delete(self):
        self.api.delete("RayJob", self.name, self.namespace)

    def expect(self, stage, **fields):
        def holds():
            status, wanted = self.status(), {"jobDeploymentStatus": stage, **fields}
            assert {field: status.get(field) for field in wanted} == wanted, status
            return status

        return eventually(holds, timeout=self.patience)

    def head(self):
        """The stand-in dashboard of its present cluster."""
        return eventually(lambda: self.dashboards.head(self.namespace, self.status().get("rayClusterName")))

    def clusters(self):
        return self.api.list("RayCluster", self.namespace, f"ray.io/originated-from-cr-name={self.name}")

    def pods(self, selector=""):
        return self.api.list("Pod", self.namespace, selector)

    def submitter_pod(self):
        def waiting():
            pods = self.pods(f"batch.kubernetes.io/job-name={self.name}")
            return next((pod for pod in pods if pod["status"]["phase"] == "Running"), None)

        return eventually(waiting)

    def events(self):
        found = self.api.list("Event", self.namespace)
        return [each["reason"] for each in found if each["involvedObject"]["name"] == self.name]
