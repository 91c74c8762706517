import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import scipy.linalg  # noqa: F401
from threadpoolctl import threadpool_info

from softcombi_gui.cores import in_parallel, single_threaded_blas


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def limited():
    with single_threaded_blas():
        with single_threaded_blas():
            pass
        return blas_threads()


def test_linear_algebra_is_limited_from_any_thread_and_then_restored():
    before = blas_threads()
    with ThreadPoolExecutor(1) as other:
        assert limited() == other.submit(limited).result() == {1}
    assert blas_threads() == before


def test_parallel_work_may_itself_ask_for_parallel_work():
    assert in_parallel(lambda n: in_parallel(abs, [-n, n]), range(4)) == [[n, n] for n in range(4)]


def test_scipy_is_limited_though_it_is_loaded_under_a_limit_on_numpy():
    script = (
        "from threadpoolctl import threadpool_info; from softcombi_gui.cores import single_threaded_blas as limit\n"
        "with limit(with_scipy=False), limit():\n"
        "    print({library['num_threads'] for library in threadpool_info() if library['user_api'] == 'blas'})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "{1}"
