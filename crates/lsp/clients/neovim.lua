-- Works on a pet through Neovim's own client, with the set-up of docs/editors.md. Run it as `cargo xtask neovim`.

local setup = table.concat(vim.fn.readfile("docs/editors.md"), "\n"):match("```lua\n(.-)```")
vim.cmd("filetype on")
assert(load(setup))()

local folder = vim.fn.tempname() .. "/my hen"
vim.fn.mkdir(folder, "p")
vim.fn.chdir(folder)
vim.fn.writefile({
  "format = 2", "standalone = true", 'name = "hen"', "[events]", "WHISTLE = {} # a long call", "[actions]", "'🐔' = {}",
  "[personalities.hen]", 'files = ["b_hen"]',
}, "pack.toml")
vim.fn.writefile({ "State yard:", " if WHISTLE then play 🐔; goto prech", "State perch:", " if WHISTLE then goto yard" }, "b_hen")
vim.fn.writefile({ "pack .", "WHISTLE", "expect state perch" }, "hen.scenario")

local function eventually(what, holds)
  assert(vim.wait(60000, holds), "in vain: " .. what)
  print("ok: " .. what .. "\n")
end

local function open(name)
  vim.cmd.edit(name)
  eventually("the server takes " .. name, function() return #vim.lsp.get_clients({ bufnr = 0, name = "kennel" }) == 1 end)
  return vim.api.nvim_get_current_buf()
end

local function line(buffer, number)
  return vim.api.nvim_buf_get_lines(buffer, number - 1, number, true)[1]
end

local function ask(method, row, column)
  local params = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = row, character = column } }
  return vim.tbl_values(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000)))[1].result
end

local hen = open(folder .. "/b_hen")
local slip = line(hen, 2):find("prech") - 1
eventually("a slip is marked", function()
  local first = vim.diagnostic.get(hen)[1]
  return first and first.lnum == 1 and first.col == slip
end)
eventually("it is colored as a state", function()
  local token = (vim.lsp.semantic_tokens.get_at_pos(hen, 1, slip) or {})[1]
  return token and token.type == "class" and token.start_col == slip
end)

vim.api.nvim_win_set_cursor(0, { 2, slip })
vim.lsp.buf.code_action({ apply = true })
eventually("its quick fix mends it", function()
  return line(hen, 2) == " if WHISTLE then play 🐔; goto perch" and #vim.diagnostic.get(hen) == 0
end)

assert(ask("completion", 1, 6)[1].label == "WHISTLE")
assert(vim.lsp.util.convert_input_to_markdown_lines(ask("hover", 1, 6).contents)[1] == "a long call")
assert(ask("documentSymbol", 0, 0)[2].name == "perch")

vim.api.nvim_win_set_cursor(0, { 2, slip })
vim.lsp.buf.definition()
eventually("a goto leads to its state", function() return vim.deep_equal(vim.api.nvim_win_get_cursor(0), { 3, 6 }) end)

vim.lsp.buf.references(nil, { on_list = function(list) vim.g.references = #list.items end })
eventually("it has three references", function() return vim.g.references == 3 end)

vim.lsp.buf.rename("roost")
eventually("it is renamed", function() return line(hen, 3) == "State roost:" end)
assert(line(vim.fn.bufnr("hen.scenario"), 3) == "expect state roost")

vim.lsp.buf.format({ timeout_ms = 60000 })
assert(line(hen, 2) == "    if WHISTLE then play 🐔; goto roost")

vim.api.nvim_buf_set_lines(open("pack.toml"), 4, 5, true, { "WHISTLES = {}" })
eventually("an unsaved manifest counts", function()
  local first = vim.diagnostic.get(hen)[1]
  return first and first.message:find("WHISTLES") ~= nil
end)
