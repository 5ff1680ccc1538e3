from annotation.items.records import draft_record, revision_record


def test_what_is_sent_is_what_was_written(world):
    item = world.approved()
    sent = revision_record(item, item.revision)
    assert sent == draft_record(item)
    assert sent.as_dict()["norm_en"] == "Many households do not think leather a fit gift."
    assert (item.state, item.revision.answer_index, item.has_image) == ("approved", None, True)
