#!/usr/bin/python3
"""Does to an X11 window what a desktop would, and xdotool cannot.

    desktop.py WINDOW close        presses its close button
    desktop.py WINDOW drop FILE    drops a file on it
"""
import sys
from pathlib import Path

from Xlib import X, display
from Xlib.protocol import event

XDND_VERSION = 5

server = display.Display()
atom = server.intern_atom
target = server.create_resource_object("window", int(sys.argv[1]))


def send(kind: str, *words: int) -> None:
    padded = list(words) + [0] * (5 - len(words))
    target.send_event(event.ClientMessage(window=target, client_type=atom(kind), data=(32, padded)))
    server.sync()


def drop(file: Path) -> None:
    source = server.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
    send("XdndEnter", source.id, XDND_VERSION << 24, atom("text/uri-list"))
    send("XdndPosition", source.id, 0, 0, X.CurrentTime, atom("XdndActionCopy"))
    while (ask := server.next_event()).type != X.SelectionRequest:
        pass
    ask.requestor.change_property(ask.property, ask.target, 8, f"{file.resolve().as_uri()}\r\n".encode())
    fields = {name: getattr(ask, name) for name in ("time", "requestor", "selection", "target", "property")}
    ask.requestor.send_event(event.SelectionNotify(**fields))
    send("XdndDrop", source.id, 0, X.CurrentTime)
    while getattr(server.next_event(), "client_type", None) != atom("XdndFinished"):
        pass


if sys.argv[2] == "drop":
    drop(Path(sys.argv[3]))
else:
    send("WM_PROTOCOLS", atom("WM_DELETE_WINDOW"), X.CurrentTime)
