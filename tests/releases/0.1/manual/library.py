import rayreconcile as rr
from rayreconcile.testing import ray_cluster, worker_group

cluster = ray_cluster("demo", worker_group(replicas=2))  # Or rr.RayCluster.model_validate(a_dict).
actions = rr.reconcile_cluster(cluster, rr.observe(cluster, []))

created = [action.resource.kind for action in actions if isinstance(action, rr.Create)]
assert created == ["Secret", "Service", "Pod", "Pod", "Pod"]


assert rr.replica_target(worker_group(replicas=None, min_replicas=1, max_replicas=4), last_target=9) == 4
assert rr.inject_no_monitor({"no-monitor": "false"}, autoscaling=True) == {"no-monitor": "true"}
assert rr.auth_mode(cluster) == "token"
assert "ray start --head" in rr.head_pod(cluster)["spec"]["containers"][0]["args"][0]
