def open_tool(page, name):
    page.locator("#find-tool").focus()
    page.locator(f"#tool-{name} summary").click()
