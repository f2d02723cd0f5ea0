from functools import partial
from types import SimpleNamespace

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue

from pages.whole_runs import send_with_its_run

START, STATUS = ForwardMsg(new_session={}), ForwardMsg(session_status_changed={})
END, RERUN = ForwardMsg(script_finished="FINISHED_SUCCESSFULLY"), ForwardMsg(script_finished="FINISHED_EARLY_FOR_RERUN")


def element(place):
    return ForwardMsg(delta={"new_element": {"text": {"body": "a"}}}, metadata={"delta_path": [0, place]})


@pytest.fixture
def visitor():
    queue, bursts, timers = ForwardMsgQueue(), [], []
    session = SimpleNamespace(
        _browser_queue=queue,
        _message_enqueued_callback=lambda: bursts.append(queue.flush()),
        _event_loop=SimpleNamespace(call_later=lambda _, callback: timers.append(callback)),
    )
    return SimpleNamespace(send=partial(send_with_its_run, session), bursts=bursts, timers=timers)


@pytest.mark.parametrize("last", [END, ForwardMsg(auth_redirect={"url": "/auth/login"})])
def test_a_run_and_the_rerun_that_it_asks_for_leave_together_and_in_order(visitor, last):
    run = [START, STATUS, RERUN, STATUS, START, STATUS, element(0), element(1), last]
    for message in run:
        visitor.send(message)
    assert visitor.bursts == [run]


def test_a_slow_run_shows_what_it_has_each_time_that_it_has_waited(visitor):
    for burst in ([START, element(0)], [element(1), element(2)], [STATUS]):
        for message in burst:
            visitor.send(message)
        visitor.timers.pop()()
        assert (visitor.bursts.pop(), visitor.timers) == (burst, [])
