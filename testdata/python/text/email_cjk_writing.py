# Write mail in East Asian character sets, and read it back.
import email
from email import policy
from email.header import Header, decode_header, make_header
from email.message import EmailMessage
from email.mime.text import MIMEText
from email.utils import formataddr

for charset in ["iso-2022-jp", "shift_jis", "euc-jp", "gb2312", "gbk", "gb18030", "big5", "euc-kr", "cp949"]:
    message = MIMEText("日本\n", "plain", charset)
    message["Subject"] = Header("a 日本", charset)
    message["From"] = formataddr(("日本", "a@example.com"), charset)
    print(ascii(sorted(message.as_string().splitlines())))
    read = email.message_from_bytes(message.as_bytes(), policy=policy.default)
    print(read["Subject"], read["From"], read.get_content().strip())
    print(str(make_header(decode_header(Header("日本" * 40, charset).encode()))) == "日本" * 40)

for charset in ["iso-2022-jp", "gbk"]:
    modern = EmailMessage()
    modern.set_content("日本", charset=charset)
    print(modern["Content-Transfer-Encoding"], email.message_from_bytes(bytes(modern), policy=policy.default).get_content())
