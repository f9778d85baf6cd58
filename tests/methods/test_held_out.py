from endoloop.methods.held_out import hold_out

PATIENTS = {1: "a", 2: "b", 3: "B", 4: "c", 5: "d", 6: "e"}
ERASED = 9


def test_a_model_is_scored_only_on_patients_that_it_has_not_learned():
    held_out = hold_out([1, 2, 3, 4, 5], PATIENTS, [1, 6], learned_by_active=[2, 6, ERASED])
    assert held_out.measured == {2, 3, 4, 5}
    assert held_out.compared == {4, 5}
