"""Our own questions. Each module has `jobs()`: picklable calls, each giving some lines of its table."""
