-- Uses the language server from Neovim, in an empty repository. The argument says whether Neovim watches files.

local has_watchers = arg[1] == "on"
vim.lsp.config("pilot-lint", {
  capabilities = { workspace = { didChangeWatchedFiles = { dynamicRegistration = has_watchers } } },
})

vim.fn.mkdir(".pi")
vim.fn.writefile({ '{"theme": "🐜", "retry": {"enabled": "false"}, "quietStartp": true}' }, ".pi/settings.json")
vim.cmd.edit(".pi/settings.json")
local settings = vim.api.nvim_get_current_buf()

local function expect_rules(expected)
  local rules
  local function has_arrived()
    rules = vim.iter(vim.diagnostic.get(settings)):map(function(it) return it.code end):totable()
    table.sort(rules)
    return vim.deep_equal(rules, expected)
  end
  assert(vim.wait(30000, has_arrived), "expected " .. vim.inspect(expected) .. ", but got " .. vim.inspect(rules))
end

expect_rules({ "unknown-key", "wrong-type" })

local at_theme = { textDocument = { uri = vim.uri_from_bufnr(settings) }, position = { line = 0, character = 3 } }
local hover = vim.lsp.buf_request_sync(settings, "textDocument/hover", at_theme, 30000)
assert(hover[1].result.contents.value:find("In force"))

vim.lsp.buf.code_action({ context = { only = { "source.fixAll" } }, apply = true })
expect_rules({ "unknown-key" })
assert(vim.api.nvim_get_current_line() == '{"theme": "🐜", "retry": {"enabled": false}, "quietStartp": true}')

local config = { "[rules]", 'unknown-key = "off"' }
if has_watchers then
  vim.fn.writefile(config, "pilot-lint.toml")
else
  vim.cmd.split("pilot-lint.toml")
  assert(vim.wait(30000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end))
  vim.api.nvim_buf_set_lines(0, 0, -1, true, config)
  vim.cmd.write()
end
expect_rules({})
