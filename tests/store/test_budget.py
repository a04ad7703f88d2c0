import pytest

from recite.services.settings import Settings
from recite.store.budget import MAX_VIEW_BYTES, MEGABYTE, RESERVED_BYTES

MEMORY = "AWS_LAMBDA_FUNCTION_MEMORY_SIZE"


def budget(**env):
    return Settings.from_env(env).budget


@pytest.mark.parametrize("megabytes", [512, 1024, 1769, 10240])
def test_the_cache_and_a_load_fit_beside_the_models(megabytes):
    found = budget(**{MEMORY: str(megabytes)})
    assert 0 < found.cache_bytes + found.view_bytes < found.room_bytes <= megabytes * MEGABYTE - RESERVED_BYTES


@pytest.mark.parametrize("env", [{}, {MEMORY: "1769"}])
def test_a_laptop_and_the_default_function_hold_what_they_always_did(env):
    assert budget(**env).view_bytes == MAX_VIEW_BYTES
    assert budget(**env).cache_bytes >= 600 * MEGABYTE


@pytest.mark.parametrize("cache", [0, 20, 900])
def test_the_setting_wins_over_the_functions_memory(cache):
    found = budget(**{MEMORY: "512"}, RECITE_CACHE_MB=str(cache))
    assert found.cache_bytes == cache * MEGABYTE <= found.room_bytes
