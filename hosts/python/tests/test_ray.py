import contextlib
import threading

import ledger_rules as ledger
import psutil
import pytest
import ray
from conftest import DUEL
from ray.cluster_utils import Cluster

STUDY = {"trials": 4_001, "seed": 5, "vary": {"Hero.Aim": [50, 70]}}


@pytest.fixture(scope="module")
def cluster():
    node = {"num_cpus": 1, "object_store_memory": 100 << 20, "node_ip_address": "127.0.0.1"}
    cluster = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
    try:
        cluster.add_node(**node)
        cluster.wait_for_nodes()
        yield cluster
    finally:
        ray.shutdown()
        cluster.shutdown()


def kill_the_worker_of(shard, killed, is_over):
    while not killed and not is_over.wait(0.005):
        for process in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if shard in process.cmdline() and (worker := process.parent()):
                    worker.kill()
                    killed.append(worker)
                    return


def test_two_nodes_give_the_report_of_one_process_though_a_worker_is_killed(cluster, capsys):
    killed, is_over = [], threading.Event()
    killer = threading.Thread(target=kill_the_worker_of, args=("--shard=3/6", killed, is_over))
    killer.start()
    try:
        study = ledger.sim(DUEL, **STUDY, ray=cluster.address, shards=6)
    finally:
        is_over.set()
        killer.join()
    assert (len(killed), len(ray.nodes())) == (1, 2)
    assert study.report == ledger.sim(DUEL, **STUDY).report
    assert "6/6" in capsys.readouterr().err


def test_a_shards_mistake_is_raised_as_it_is(cluster):
    with pytest.raises(ledger.LedgerError, match="Luck"):
        ledger.sim(DUEL, vary={"Hero.Luck": [1]}, ray=cluster.address, shards=2, progress=False)
