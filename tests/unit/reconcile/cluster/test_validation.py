import pytest

from rayreconcile.reconcile.cluster.validation import validate_cluster
from rayreconcile.reconcile.settings import FeatureGates, Settings
from tests.support.clusters import after, created, decide, group, pond, template

GATES = FeatureGates(
    ray_cluster_mtls=True,
    ray_cluster_network_policy=True,
    gcs_fault_tolerance_embedded_storage=True,
    ray_cluster_history_server=True,
)
ALL_ON = Settings(gates=GATES, cert_manager=True)
SCALED = {"enableInTreeAutoscaling": True}
V2 = SCALED | {"autoscalerOptions": {"version": "v2"}}
ROCKSDB = {"backend": "rocksdb"}
TLS = {"tlsOptions": {"enabled": True}}


def variables(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def sets(**values):
    return {"template": template(env=variables(**values))}


def collecting(**values):
    return {"historyServerOptions": {"collectorOptions": {"image": "c", "env": variables(**values)}}}


FAULTS = [
    ("metadata.name has 54", pond(metadata={"name": "a" * 54})),
    ("metadata.name must", pond(metadata={"name": "1.pond"})),
    ("headGroupSpec.template.spec.containers", pond(head={"template": {}})),
    ("[small].template.spec.containers", pond(group(template={"spec": {"containers": []}}))),
    ("[small].resources and", pond(group(resources={"CPU": "1"}, rayStartParams={"memory": "1"}))),
    ("rayStartParams.labels", pond(group(rayStartParams={"labels": ""}))),
    ("a=$(x)", pond(group(labels={"a": "$(x)"}))),
    ("/a=b", pond(group(labels={"/a": "b"}))),
    ("[small].minReplicas (5)", pond(group(minReplicas=5))),
    ("[small].minReplicas is -1", pond(group(minReplicas=-1))),
    ("[small].numOfHosts is -1", pond(group(numOfHosts=-1))),
    ("limit is 10000", pond(group(replicas=0, numOfHosts=2**31 - 1))),
    ("limit is 50000", pond(group(replicas=2 * 10**9, maxReplicas=2 * 10**9))),
    ("[small].groupName", pond(group(), group())),
    ("[headgroup].groupName", pond(group("headgroup"))),
    ("[small].suspend", pond(group(suspend=True), **SCALED)),
    ("idleTimeoutSeconds needs", pond(group(idleTimeoutSeconds=0), **SCALED)),
    ("idleTimeoutSeconds cannot", pond(group(idleTimeoutSeconds=-1), **V2)),
    ("priority needs", pond(group(priority=1), **V2)),
    ("needs enableInTreeAutoscaling", pond(head=sets(RAY_enable_autoscaler_v2="1"))),
    ("with autoscalerOptions.version", pond(head=sets(RAY_enable_autoscaler_v2="0"), **V2)),
    ("restartPolicy of small", pond(group(template=template({"restartPolicy": "Always"})), **V2)),
    ("Options.idleTimeoutSeconds", pond(autoscalerOptions={"idleTimeoutSeconds": -1})),
    ("Options.env sets", pond(autoscalerOptions={"env": variables(KUBERAY_GEN_AUTOSCALER_START_CMD="")})),
    ("without fault tolerance", pond(head=sets(RAY_REDIS_ADDRESS="r"))),
    ("Redis user name", pond(head=sets(REDIS_USERNAME="u"))),
    ("sets REDIS_PASSWORD", pond(head=sets(REDIS_PASSWORD="p"), gcsFaultToleranceOptions={})),
    ("redis-password", pond(head={"rayStartParams": {"redis-password": "p"}}, gcsFaultToleranceOptions={})),
    (
        "ft-enabled",
        pond(metadata={"annotations": {"ray.io/ft-enabled": "true"}}, gcsFaultToleranceOptions={}),
    ),
    ("rocksdb backend only", pond(gcsFaultToleranceOptions={"storage": {}})),
    ("redisAddress", pond(gcsFaultToleranceOptions=ROCKSDB | {"redisAddress": "r"})),
    ("claimName", pond(gcsFaultToleranceOptions=ROCKSDB | {"storage": {"claimName": "c", "size": "1Gi"}})),
    ("sets RAY_gcs_storage", pond(head=sets(RAY_gcs_storage="x"), gcsFaultToleranceOptions=ROCKSDB)),
    ("2.52.0", pond(authOptions={"mode": "token"}, rayVersion=None)),
    ("2.55.0", pond(authOptions={"mode": "token", "enableK8sTokenAuth": True})),
    ("image is missing", pond(historyServerOptions={})),
    ("STORAGE_BACKEND", pond(**collecting())),
    ("lacks S3_REGION", pond(**collecting(STORAGE_BACKEND="s3"))),
    ("STRING", pond(**collecting(STORAGE_BACKEND="azureblob"))),
    ("sets RAY_ROLE", pond(**collecting(STORAGE_BACKEND="other", RAY_ROLE="x"))),
    ("leaves egress open", pond(networkPolicy={"mode": "DenyAllIngress", "head": {"egressRules": [{}]}})),
    ("names large", pond(networkPolicy={"workerGroups": [{"groupName": "large"}]})),
    ("DNS label", pond(group("a.b"), networkPolicy={})),
    ("sets RAY_USE_TLS", pond(head=sets(RAY_USE_TLS="1"), **TLS)),
    (
        "upgradeStrategy",
        pond(upgradeStrategy={"type": "None"}, metadata={"labels": {"ray.io/originated-from-crd": "RayJob"}}),
    ),
]


@pytest.mark.parametrize(("words", "cluster"), FAULTS, ids=[words for words, _ in FAULTS])
def test_each_fault_is_named_in_the_status_and_nothing_is_made(words, cluster):
    [fault] = validate_cluster(cluster, ALL_ON).faults
    assert words in fault
    actions = decide(cluster, settings=ALL_ON)
    assert (after(cluster, actions).status.reason, created(actions, "Pod")) == (fault, [])


GATED = {
    "GCSFaultToleranceEmbeddedStorage": pond(gcsFaultToleranceOptions=ROCKSDB),
    "RayClusterHistoryServer": pond(**collecting(STORAGE_BACKEND="gcs", GCS_BUCKET="b")),
    "RayClusterNetworkPolicy": pond(networkPolicy={}),
    "RayClusterMTLS": pond(**TLS),
    "cert-manager": pond(**TLS),
    "RayJobDeletionPolicy": pond(group(suspend=True)),
}


@pytest.mark.parametrize(("needed", "cluster"), GATED.items(), ids=GATED)
def test_gated_features_name_what_they_need(needed, cluster):
    assert validate_cluster(cluster, ALL_ON) is None
    all_off = Settings(gates=FeatureGates(ray_job_deletion_policy=False))
    assert needed in validate_cluster(cluster, all_off).message


def test_all_faults_are_reported_under_the_reason_of_the_first():
    problem = validate_cluster(pond(group(minReplicas=5), metadata={"name": "Pond"}))
    assert (problem.reason, len(problem.faults)) == ("InvalidRayClusterMetadata", 2)
