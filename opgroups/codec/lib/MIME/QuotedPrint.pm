package MIME::QuotedPrint;

use strict;
use Exporter 'import';
require MIME::Base64;

our $VERSION = '3.16';
our @ISA     = 'Exporter';
our @EXPORT  = qw(encode_qp decode_qp);

*encode = \&encode_qp;
*decode = \&decode_qp;

1;
