"""A quick run reaches the browser in one piece.

Streamlit sends a run in bursts, and after each the browser goes through every widget of the page again, which takes
longer than the run itself. There is no public setting; requirements.txt pins the version whose insides this changes.
"""

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.app_session import AppSession

LONGEST_WAIT = 0.05  # seconds, after which a slow run shows what it has, such as its spinner
DRAWING = {"new_session", "session_status_changed", "navigation", "page_config_changed", "logo", "delta", "ref_hash"}

_send_at_once = AppSession._enqueue_forward_msg


def send_with_its_run(session: AppSession, message: ForwardMsg) -> None:
    """Any other message, such as the end of the run, takes along all that waits."""
    kind, wake_sender = message.WhichOneof("type"), session._message_enqueued_callback
    if not wake_sender or not (kind in DRAWING or message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN):
        _send_at_once(session, message)
        return
    if kind == "new_session" or session._browser_queue.is_empty():
        session._event_loop.call_later(LONGEST_WAIT, wake_sender)
    session._browser_queue.enqueue(message)


def send_runs_whole() -> None:
    AppSession._enqueue_forward_msg = send_with_its_run  # type: ignore[assignment]
