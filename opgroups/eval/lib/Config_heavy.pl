# In perl, this has the rest of %Config.

require Config;

1;
