import markdown

page = "# Title\n\nSome *text* with a [link](http://example.org) and `code`.\n\n- one\n- **two**\n\n|a|b|\n|-|-|\n|1|2|\n\n"
result = markdown.markdown(page * 300, extensions=["tables"])
