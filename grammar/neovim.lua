-- Truescore for Neovim 0.11 or later. Save this as ~/.config/nvim/plugin/truescore.lua.
vim.filetype.add({ extension = { stat = "truescore" } })

vim.lsp.config("truescore", {
  cmd = { "truescore", "lsp" },
  filetypes = { "truescore" },
  on_attach = function(client, buffer)
    vim.bo[buffer].commentstring = "# %s"
    vim.bo[buffer].completeopt = "menuone,noselect,popup"
    vim.lsp.completion.enable(true, client.id, buffer, { autotrigger = true })
    vim.diagnostic.config({ virtual_text = true }, vim.lsp.diagnostic.get_namespace(client.id))
  end,
})
vim.lsp.enable("truescore")
