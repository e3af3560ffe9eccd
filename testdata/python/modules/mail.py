import base64, datetime, email, io
from email import encoders, policy
from email.header import Header, decode_header, make_header
from email.message import EmailMessage
from email.mime.application import MIMEApplication
from email.mime.base import MIMEBase
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.parser import BytesParser, HeaderParser

raw = """From ann@example.com Mon Jan  1 00:00:00 2024
Received: from a
Received: from b
From: =?utf-8?q?Ren=C3=A9e?= <renee@example.com>
To: "Bob" <bob@example.com>,
 "Lee, Cy" <cy@example.com>, dee@example.com
Subject: Re: =?UTF-8?B?Y2Fmw6k=?=
 =?utf-8?q?_menu?= today
Date: Mon, 1 Jan 2024 10:00:00 +0100
Content-Type: multipart/mixed; boundary=outer

preamble
--outer
Content-Type: multipart/alternative;
 boundary="in; ner"

--in; ner
Content-Type: text/plain; charset=ISO-8859-1
Content-Transfer-Encoding: quoted-printable

caf=E9 au =
lait
--in; ner
Content-Type: text/html; charset="utf-8"
Content-Transfer-Encoding: 8bit

<p>café</p>
--in; ner--

--outer
Content-Type: application/pdf
Content-Disposition: attachment; filename*0*=utf-8''r%C3%A9; filename*1="sume.pdf"
Content-Transfer-Encoding: base64

JVBERg==
--outer
Content-Type: message/rfc822

Subject: inner

forwarded
--outer--
""".encode()
for rules in policy.compat32, policy.default:
    for data in raw, raw.replace(b"\n", b"\r\n"):
        message = email.message_from_bytes(data, policy=rules)
        print(message.items(), message["nothing"], message.get_all("received"), message.get_unixfrom(), message.preamble, "SUBJECT" in message)
        for part in message.walk():
            print(part.get_content_type(), part.get_content_charset(), part.get_filename(), part.get_content_disposition(), part.get_payload(decode=True))
print(message["date"].datetime, [(a.display_name, a.addr_spec, a.domain) for a in message["to"].addresses], dict(message["content-type"].params))
message = BytesParser(policy=policy.default).parse(io.BytesIO(raw))
print(message.get_body().get_content(), message.get_body(("plain",)).get_content(), [part.get_content_type() for part in message.iter_attachments()])
print(email.message_from_bytes(raw).as_bytes() == raw.partition(b"\n")[2], HeaderParser().parsestr(raw.decode()).is_multipart())
for text in "", "no headers\n", "A: 1\nbody", "A:1\n\n\nbody", "Content-Type: multipart/mixed; boundary=x\n\nno parts":
    print((message := email.message_from_string(text)).items(), repr(message.get_payload()))
for text in "plain", email.message_from_bytes(raw)["subject"], "=?iso-8859-1?Q?a=E9?= =?utf-8?b?w6k?= <a@b.c>":
    print(decode_header(text), make_header(decode_header(text)))
print(Header("Grüße", "utf-8").encode())

mixed = MIMEMultipart(boundary="B")
mixed["To"], mixed["Subject"] = "bob@example.com", "Grüße"
table = MIMEBase("text", "csv")
table.set_payload(b"a,b\n"), encoders.encode_base64(table), table.add_header("Content-Disposition", "attachment", filename="é.csv")
for part in MIMEText("Hello\n"), MIMEText("<b>é</b>", "html"), MIMEText("é", "plain", "iso-8859-1"), MIMEApplication(b"\0\xff", Name="x.bin"), table:
    mixed.attach(part)
print(mixed.as_string(), base64.urlsafe_b64encode(MIMEText("hi").as_bytes()))

message = EmailMessage()
message["From"], message["To"], message["Subject"] = "Renée <r@example.com>", ["a@example.com", "b@example.com"], "Your café order"
message["Date"], message["Keywords"] = datetime.datetime(2024, 1, 2, tzinfo=datetime.UTC), "word " * 20 + "end"
message.set_content("Thanks, é")
print(message, message.as_bytes(policy=policy.SMTP))
message.add_alternative("<p>Thanks</p>", subtype="html"), message.set_boundary("A")
message.add_attachment(b"%PDF", maintype="application", subtype="pdf", filename="a b.pdf"), message.add_attachment("x" * 90, filename="é.txt")
again = email.message_from_bytes(bytes(message), policy=policy.default)
print(again["subject"], again["from"], [(part.get_filename(), part.get_content()) for part in again.iter_attachments()], again.get_payload(0))
for message in EmailMessage(), MIMEText(""):
    try:
        message["Subject"] = "a\nBcc: eve@example.com"
        print(message.as_bytes())
    except Exception:
        print("refused")
