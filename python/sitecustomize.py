# dsh-shell-switch puts this folder on PYTHONPATH on Windows, where it also sets PYTHONIOENCODING so that Python prints
# UTF-8. A Python that reads a child expects the code page, though, so such a child does not get that variable.
import os
import sys

# The plugin's own spelling. Any other was chosen by the user or the command.
_OURS = "UTF_8"


def _keep_from_captured_children():
    import _winapi

    create = _winapi.CreateProcess

    def create_process(name, line, process, thread, inherit, flags, env, *rest):
        child = sys._getframe(1).f_locals.get("self")
        is_read = getattr(child, "stdout", None) or getattr(child, "stderr", None)
        encoding = (getattr(child, "encoding", None) or "").lower()
        variables = os.environ if env is None else env
        if is_read and not encoding.startswith("utf") and variables.get("PYTHONIOENCODING") == _OURS:
            env = {key: value for key, value in variables.items() if key != "PYTHONIOENCODING"}
        return create(name, line, process, thread, inherit, flags, env, *rest)

    _winapi.CreateProcess = create_process


def _run_the_hidden_one():
    here = os.path.normcase(os.path.dirname(os.path.abspath(__file__)))
    sys.path[:] = [each for each in sys.path if os.path.normcase(os.path.abspath(each)) != here]
    this = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize  # noqa: F401
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)


if sys.platform == "win32" and sys.version_info[0] > 2 and not getattr(sys.flags, "utf8_mode", 0):
    _keep_from_captured_children()
_run_the_hidden_one()
