"""Sizes well above real use, beyond which a file is refused before it exhausts the machine."""

LINE_BYTES = 16 * 2**20
UNPACKED_BYTES = 32 * 2**30
EXPANSION, FREE_BYTES = 200, 2**27
"""Beyond the free size, a file may unpack to this many times its own. Real ones reach about 40."""
WORKBOOK_BYTES = 2 * 2**30
"""Unpacked. A workbook is held in memory whole."""
COLUMNS = 100_000
COMPLEX_MEMBERS = 5_000
"""Every two members of a complex become a link."""
PROTEINS = 5_000_000
