"""What a picture or a caption says."""

from xml.etree import ElementTree

AWKWARD_NAMES = ["<b>x</b>", "$x^$", "a\"b'c", "back\\slash\\n", "a&amp;b", "{x|y}", "é 重み"]


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]


def words(frame):
    return texts(frame.picture.encode())


def rows(frame):
    caption = frame.caption
    return [" ".join(" ".join(row).split()) for row in (*caption.equations, *caption.table)]
