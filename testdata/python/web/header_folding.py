from email.message import EmailMessage

message = EmailMessage()
message["Subject"] = "word " * 25
message["To"] = ", ".join(f"Person Number{n} <p{n}@example.org>" for n in range(7))
print(message.as_string().splitlines())
