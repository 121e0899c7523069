"""The three panels: questions, notes and chat, with the runs behind them."""
