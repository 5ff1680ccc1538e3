from review.quality.secret_seeds import secret_seed


def test_a_seed_is_the_one_that_version_0_1_0_drew(settings):
    """Another would change, in a project under way, which items get gold or a second review."""
    settings.SECRET_KEY = "a fixed key"
    assert secret_seed("gold") == "1abd5d6cdff50ae88ff4bccfa6c0cddb72d8afa37cd72d97a9232db2ad95b660"
