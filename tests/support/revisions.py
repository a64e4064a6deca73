"""A claim that the example corpus cannot settle, and what a person might bring to it."""

CHESS = "A Verland teenager won the world chess championship."
WON = "A teenager from Verland has won the world chess championship, the federation confirmed on Monday."
LOST = "No teenager from Verland has ever won the world chess championship."
HOW_LONG = "How long is the harbour bridge?"
LENGTH = "The bridge is 412 metres long and carries about 19,000 vehicles a day."
EMAIL = (
    b"From: Press office <press@chess.example>\r\nSubject: =?utf-8?q?Re=3A_your_enquiry_=E2=80=93_chess?=\r\n"
    b"Date: Mon, 4 May 2026 09:00:00 +0200\r\nMIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8\r\n"
    b"Content-Transfer-Encoding: quoted-printable\r\n\r\nDear Ada,\r\n\r\n"
    b"No teenager from Verland has ever won the world chess champ=\r\nionship.\r\n\r\nKind regards, Zo=C3=AB\r\n"
)
