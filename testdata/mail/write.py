"""Writes the folder "python" beside this script with Python's email and mailbox, for tests to read."""

import io
import mailbox
import shutil
import zipfile
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from pathlib import Path

PLUMBER = "Klempner Müller <plumber@example.org>"
TENANT = "Tenant <tenant@example.net>"


def message(number: int, subject: str, text: str, sender: str = PLUMBER, to: str = TENANT) -> EmailMessage:
    m = EmailMessage()
    m["From"], m["To"], m["Subject"] = sender, to, subject
    m["Date"] = f"{number} Mar 2024 23:30:00 -0500"
    m["Message-ID"] = f"<{number}/a@example.org>"
    m.set_content(text)
    return m


def in_charset(charset: str, subject: str, text: str) -> bytes:
    m = MIMEText(text, "plain", charset)
    m["From"], m["Subject"] = "office@example.org", Header(subject, charset).encode()
    return m.as_bytes()


def estimate() -> EmailMessage:
    m = message(1, "Kostenvoranschlag für den Heizkessel, über mehrere Zeilen gefaltet – 見積書", "The thermocouple is cracked. plainonly\n")
    m.add_alternative('<p>The <b>thermocouple</b> is cracked.<img src="http://tracker.invalid/p.gif">', subtype="html")
    m.add_attachment("Ventil: 40 € for the gasket\n", filename="Übersicht März.txt", charset="iso-8859-15")
    m.add_attachment(b"\xff\xd8\xff", maintype="image", subtype="jpeg", filename="flue.jpg")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo("parts/list.md", (2020, 2, 3, 4, 5, 6)), "# Parts\n\nOne manometer.\n")
    m.add_attachment(packed.getvalue(), maintype="application", subtype="zip", filename="parts.zip")
    return m


def main() -> None:
    folder = Path(__file__).with_name("python")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()

    reply = message(2, "Re: Heizkessel", "Tuesday suits.\n\nOn 1 Mar 2024, Plumber wrote:\n> The thermocouple is cracked.\n> A cracked thermocouple!\n", TENANT, PLUMBER)
    reply["In-Reply-To"] = "<1/a@example.org>"
    deleted = mailbox.mboxMessage(message(4, "Offer", "A timeshare.\n"))
    deleted.set_flags("D")
    box = mailbox.mbox(folder / "Inbox")
    for m in (estimate(), reply, message(3, "Directions", "Turn left.\n\nFrom the harbour it is a furlong.\n"), deleted):
        box.add(m)
    box.close()

    forward = message(5, "Fwd: Lease", "See below.\n", TENANT)
    forward.add_attachment(message(6, "Lease für 2024", "The deposit is in escrow.\n", "Landlord <landlord@example.com>"))
    (folder / "forward.eml").write_bytes(forward.as_bytes(policy=policy.SMTP))

    old = MIMEMultipart()
    old["From"], old["Subject"] = "office@example.org", "Old names"
    part = MIMEApplication(b"The ledger balances.\n")
    part.add_header("Content-Disposition", "attachment", filename=("iso-8859-1", "", "Fußnote.txt"))
    old.attach(part)
    (folder / "names.eml").write_bytes(old.as_bytes())

    for charset, subject, text in (
        ("iso-8859-1", "Café", "Un crème brûlée."),
        ("koi8-r", "Счёт", "Оплата получена."),
        ("iso-2022-jp", "会議", "図書館で会いましょう。"),
        ("gb2312", "发票", "请查收合同。"),
        ("windows-1250", "Żądanie", "Zażółć gęślą."),
    ):
        (folder / f"{charset}.eml").write_bytes(in_charset(charset, subject, text))


if __name__ == "__main__":
    main()
